"""Chat models on a server that speaks OpenAI's protocol."""
