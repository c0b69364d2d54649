import pytest

from ishara.engine import IsharaError
from ishara.engine.profile.directories import (
    get_current_profile_name,
    get_profile_directory,
    list_profile_names,
    set_current_profile_name,
)
from ishara.engine.profile.import_export import erase_profile


def test_profiles_are_listed_and_selected_by_name():
    assert (list_profile_names(), get_current_profile_name()) == (["default"], "default")
    for name in ("عمل", "বাড়ির কাজ"):
        set_current_profile_name(name)
    assert (list_profile_names(), get_current_profile_name()) == (
        ["default", "عمل", "বাড়ির কাজ"],
        "বাড়ির কাজ",
    )
    erase_profile(get_profile_directory("عمل"))
    assert list_profile_names() == ["default", "বাড়ির কাজ"]


@pytest.mark.parametrize("name", ["", "..", "a/b", "a\\b", "NUL", "a:", "a ", "x" * 61])
def test_non_portable_profile_name_is_rejected(name):
    with pytest.raises(IsharaError, match="name"):
        get_profile_directory(name)
