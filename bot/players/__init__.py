"""Who fills a seat that no person holds."""
