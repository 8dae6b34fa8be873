"""One typed function for each command. `options` declares what each of them takes."""
