from checker.languages.r.installation import find_rscript, windows_homes


def test_on_windows_the_newest_r_comes_first(tmp_path, monkeypatch):
    folders = {"ProgramFiles": "R/R-4.9.1", "LOCALAPPDATA": "Programs/R/R-4.10.0", "USERPROFILE": "Documents"}
    for variable, folder in folders.items():
        (tmp_path / variable / folder).mkdir(parents=True)
        monkeypatch.setenv(variable, str(tmp_path / variable))
    assert [home.name for home in windows_homes()] == ["R-4.10.0", "R-4.9.1"]


def test_r_is_found_in_its_usual_place_without_the_path(rscript, monkeypatch):
    monkeypatch.delenv("HELDOUT_RSCRIPT", raising=False)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("checker.languages.r.installation.usual_folders", lambda: [str(rscript.parent)])
    assert find_rscript() == rscript
