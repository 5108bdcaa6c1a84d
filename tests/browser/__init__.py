"""A package, so that the server and the browser stop once these tests are done."""
