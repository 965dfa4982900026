"""Rules text and prompts, made from checked effects. Nothing here is loaded until a text is asked for."""
