"""What Individuals and Repair must show."""

WITHOUT_A_GAP = ()
SCENARIOS = ()
