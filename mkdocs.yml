site_name: Playfield
site_description: Fast, deterministic games for reinforcement learning that people can play too
strict: true
use_directory_urls: false  # so that the pages also open from a folder. Search needs a server
extra_css: [site.css]
hooks: [tools/manual/site_hooks.py]

theme:
  name: material
  font: false  # the site fetches nothing from elsewhere
  icon: { logo: material/chess-rook }
  features: [content.code.copy, navigation.footer, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: indigo }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: indigo }

markdown_extensions:
  - def_list
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - installing.md
  - Tutorials:
      - tutorials/place-towers.md
      - tutorials/run-a-battle.md
      - tutorials/play-your-agent.md
  - Games:
      - games/gem-defense.md
      - games/squad-defense.md
      - games/treasure-dungeon.md
      - games/survival.md
      - games/plague-doctor.md
  - Environments:
      - levels.md
      - observations.md
      - multi-agent.md
      - states.md
  - Scoring:
      - agents.md
      - scoring.md
      - search.md
  - Training:
      - training.md
      - hardware.md
      - other-trainers.md
      - jax.md
      - datasets.md
  - Language models:
      - language-models.md
      - text.md
  - Playing:
      - playing.md
      - editor.md
      - lobby.md
      - browser.md
  - adding-a-game.md
  - results.md
  - The inside:
      - architecture.md
      - compiling.md
      - files.md
  - Reference:
      - API: reference/api.md
      - reference/envs.md
      - The command: reference/command.md
      - reference/recipes.md
      - reference/gem-defense.md
      - reference/squad-defense.md
      - reference/treasure-dungeon.md
      - reference/survival.md
      - reference/plague-doctor.md
      - Authoring: reference/authoring.md
      - The lobby's protocol: reference/protocol.md
  - glossary.md
  - changelog.md
