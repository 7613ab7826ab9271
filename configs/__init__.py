"""Each game's numbers, presets, levels and training recipes, as TOML."""
