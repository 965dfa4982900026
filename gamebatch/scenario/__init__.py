"""From a scenario file to its output: the deserializer, rulesets and replay."""
