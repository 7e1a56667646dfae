import pytest

from shared.programs import WhichMachine, recognise

VZ = [
    "10 A=1",
    "10 IF 1 THEN 10",
    "10 FOR I=1 TO 2:NEXT",
    "10 FOR AB=1 TO 2:NEXT AB",
    '10 LET AB$="X"',
    "10 LET A%=1",
    "10 PRINT RND(6)",
    "10 PRINT INP(43)",
    '10 PRINT "A"1',
    '10 PRINT@5,"AT"',
    "10 FORI=1TO9:NEXTI",
    "10 SOUND 1,1",
    "10 END",
    "0 CLS",
    "10000 CLS",
    "10 POKE 28672,1",
    "10 LET A(1)=2",
    "10 PRINT N",
    "For the VZ200.\n\n10 CLS",
    "10 INK=2:PAPER=3\n20 PRINT INK",
]
SPECTRUM = [
    "10 BORDER 1",
    "10 print at 1,2;3",
    "10 PRINT INT (RND*6)",
    "10 PRINT CHR$ 65",
    '10 LET a$="abc": PRINT a$(2 TO )',
    '10 PRINT "a" AND 1',
    "10 GO SUB 10",
    "10 GO TO 5*2",
    "10 LET score=0",
    "10 POKE 23609,9",
    "10 PRINT PI",
    '10 PRINT "{90}"',
    '10 PRINT "\\a"',
    "10 {E7}1",
    "10 REM for the ZX Spectrum\n20 CLS",
    "10 BORDER 1\n20 PRINT (1\n30 PAUSE 0",
]
EITHER = [
    '10 PRINT "HELLO"\n20 GOTO 10',
    '10 print "Hello"\n20 go to 10',
    "10 FOR I=1 TO 3:LET A=I:PRINT TAB(5);SIN(A):NEXT I",
    '10 PRINT "BORDER 1:SOUND 1,1":REM A=1',
]


@pytest.mark.parametrize(
    ("text", "game"), [*((t, "vz200") for t in VZ), *((t, "spectrum") for t in SPECTRUM)]
)
def test_evidence(text, game):
    assert recognise(text.encode(), "listing").game == game


@pytest.mark.parametrize("text", EITHER)
def test_with_no_evidence_it_asks_whatever_the_name(text):
    with pytest.raises(WhichMachine, match=r"--option machine=vz200\|spectrum"):
        recognise(text.encode(), "spectrum.bas")
    for machine in ("vz200", "spectrum"):
        assert recognise(text.encode(), "listing", machine).game == machine
