"""What the graph and its effects must show."""

WITHOUT_A_GAP = ()
SCENARIOS = ()
