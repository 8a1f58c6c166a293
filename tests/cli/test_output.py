from clfzoo.cli.output import show_sheet
from clfzoo.report.formats import Sheet


def test_a_long_table_is_aligned_whole_and_harmless(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "10")
    rows = [["糖尿病", 0.5], ["\x1b[2J", None], *([f"x{at}", at] for at in range(300))]
    show_sheet(Sheet(["column", "share"], rows), "table")
    lines = capsys.readouterr().out.splitlines()
    assert lines[:4] == ["column   share", "─" * 14, "糖尿病   0.500", "\\x1b[2J      –"]
    assert lines[-1] == "x299       299" and len(lines) == 304
