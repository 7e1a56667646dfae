from tests import sweep


def test_a_sweep_counts_what_opens_starts_and_is_refused(tmp_path, capsys):
    files = {"a.bas": "10 A=1", "same.bas": "10 A=1", "b.bas": "10 A=1/0", "c.BAS": "Hello\nyou"}
    for name, text in (files | {"other.doc": "10 B=1"}).items():
        (tmp_path / name).write_text(text)
    sweep.main([str(tmp_path), "--ticks", "20"])
    rows = [" ".join(row.split()) for row in capsys.readouterr().out.splitlines()]
    assert rows[1:3] == ["listing 2 2 1 0", "1 do not start: BASIC reports an error"]
    assert "no numbered lines" in rows[4] and rows[5] == "all 3 2 1 1"
