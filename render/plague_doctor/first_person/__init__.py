"""Plague Doctor in the first person: a small 3D renderer that runs on one core.

| Files | Job |
|---|---|
| `textures`, `meshes`, `buildings`, `things`, `people` | Make the art, once |
| `world` | Places all that stands still in a village |
| `actors` | Places what one view has in sight |
| `records`, `lightmap`, `triangles`, `shading`, `frame` | The compiled renderer |
| `camera`, `picture`, `markers` | Join these, and draw on the scene's canvas |

Lengths are in tiles. x is east, y is south and z is up. A model faces along x, and y is its right.
"""
