"""The script's scenes, with a failure, and a refusal for whatever else a run may ask."""

from tests.presets.script import SCENES, Scene
from tests.support.servers import CONTROL, GREETING, REFUSAL

FAILING = Scene(("Make the model fail.",), "")


def scene_after(turns):
    if turns[-1] == FAILING.turns[0]:
        raise RuntimeError("The model is down.")
    other = Scene(tuple(turns), GREETING if turns[-1] == CONTROL else REFUSAL)
    return next((scene for scene in SCENES if scene.turns == other.turns), other)
