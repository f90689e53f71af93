"""What rules, contexts and proxies must show."""

WITHOUT_A_GAP = ()
SCENARIOS = ()
