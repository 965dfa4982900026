"""Playing and watching: the lobby, the seats, the sockets and the bots."""
