"""From a scene to a file's bytes, here or elsewhere."""

from collections.abc import Callable
from functools import partial

from cleartree.plot.scene import Scene

Painter = Callable[[Scene, str], Callable[[], bytes]]
"""Takes a scene and "png" or "pdf". What it returns waits for the file."""


def paint_here(scene: Scene, kind: str) -> Callable[[], bytes]:
    return partial(scene_bytes, scene, kind)


def scene_bytes(scene: Scene, kind: str) -> bytes:
    # Most of matplotlib is loaded only by the process that paints.
    from cleartree.plot import paint

    return paint.scene_bytes(scene, kind)
