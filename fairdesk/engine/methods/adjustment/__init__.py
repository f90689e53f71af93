"""The one flexible fit behind the answer, the findings' decomposition and the adjusted pay gap."""
