"""The solids and textures that the village is built from."""
