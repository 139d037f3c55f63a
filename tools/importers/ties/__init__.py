"""`townsfolk import ties`: edge lists and graph files."""
