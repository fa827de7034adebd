"""Everything drawn. Each picture is a pure function of typed data, safe to call from worker threads."""
