"""The model client: requests, retries, metering and spending caps."""
