"""The models behind the roles. Nothing heavy is imported until a model is first used."""
