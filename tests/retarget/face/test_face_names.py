import pytest

from byplay.addon.retarget.face.families import load_families
from byplay.addon.retarget.face.names import Matcher


@pytest.mark.parametrize(
    ("family", "name", "role"),
    [
        ("arkit", "AK_09_EyeBlinkLeft", "eyeBlink.L"),
        ("arkit", "blendShape1.eyeBlink_R", "eyeBlink.R"),
        ("arkit", "Genesis9__facs_bs_JawOpen", "jawOpen"),
        ("arkit", "Eye_L_Look_R", "eyeLookIn.L"),
        ("arkit", "jawOpen_corrective", None),
        ("oculus", "AA_VI_10_aa", "viseme_aa"),
        ("oculus", "vrc.v_ou", "viseme_U"),
        ("valid", "h_teeth.t_MPB_h", "MPB_Down"),
        ("valid", "h_expressions.LLbrowUp_h", "outerBrowUp.L"),
        ("daz", "Genesis8Female__eCTRLvAA", "vAA"),
        ("daz", "facs_ctrl_vM", "vM"),
        ("vowels", "Fcl_MTH_A", "vowel_a"),
        ("vowels", "お", "vowel_o"),
        ("rhubarb", "Bob_mouth_G.001", "rhubarb_G"),
        ("rhubarb", "Plan B", None),
        ("simple", "SR_05_Eye_Left_Blink", None),
    ],
)
def test_names(family, name, role):
    table = load_families()[family]
    found = Matcher(table.names, table.ignore).match(name)
    assert (found and found[0]) == role


def test_every_role_is_defined_once_and_answers_to_its_own_name():
    families = load_families().values()
    roles = [role for family in families for role in (*family.names, *family.bones)]
    assert len(roles) == len(set(roles))
    for family in families:
        recipes = (*family.speech, *family.features, *family.eyes)
        assert {role for recipe in recipes for role in recipe.use} <= set(family.names)
        assert {role for recipe in recipes for role in recipe.move} <= set(roles)
        matcher = Matcher(family.names, family.ignore)
        assert all(matcher.match(role)[0] == role for role in family.names)
