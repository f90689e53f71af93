"""What Rates must show."""

WITHOUT_A_GAP = ()
SCENARIOS = ()
