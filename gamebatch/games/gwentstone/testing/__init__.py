"""Testing other GwentStone engines: goals, blame and cuts."""
