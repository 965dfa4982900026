"""The web app. It knows the game through the kit, and through the protocols that its modules declare."""
