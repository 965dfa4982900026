"""The pages of Play and Spectate. They speak to the matches section over HTTP and a WebSocket."""
