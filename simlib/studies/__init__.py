"""Questions about the games, each answered with a finding, a chart and tables."""
