"""An S3 bucket. Every call blocks, and a failure is a refusal that says what to fix."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

import boto3
import botocore.session
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from games.core import Refusal

CONNECTIONS = 8
MAX_MEGABYTES = 100
_REGIONLESS = ("us-east-1", "auto")
_NO_PROFILES = {
    "profile": (None, None, None, None),
    "config_file": (None, None, os.devnull, None),
    "credentials_file": (None, None, os.devnull, None),
}
_FIXES = {
    "InvalidAccessKeyId": "Check ARCHIVE_KEY_ID.",
    "SignatureDoesNotMatch": "Check ARCHIVE_SECRET_KEY.",
    "AccessDenied": "Check ARCHIVE_KEY_ID and ARCHIVE_SECRET_KEY, and that the key may use this bucket.",
    "NoSuchBucket": "Check ARCHIVE_BUCKET.",
    "AuthorizationHeaderMalformed": "Check ARCHIVE_REGION.",
    "IllegalLocationConstraintException": "Check ARCHIVE_REGION.",
}


class Bucket:
    def __init__(
        self, name: str, *, endpoint: str | None, region: str, key_id: str, secret: str, patience: float
    ) -> None:
        self.name, self.address, self._region = name, f"{endpoint or 'aws'}/{name}", region
        self._keys = (key_id, secret)
        config = Config(  # type: ignore[call-arg]
            connect_timeout=3,
            read_timeout=patience,
            retries={"mode": "standard", "total_max_attempts": 1},
            max_pool_connections=CONNECTIONS,
            # Some stores refuse the checksums that are sent by default.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
            # Only our settings count. Other modes and credentials would ask the instance metadata service.
            defaults_mode="standard",  # type: ignore[arg-type]
            ignore_configured_endpoint_urls=True,
        )
        with self._explained("set up"):
            session = boto3.Session(botocore_session=botocore.session.Session(_NO_PROFILES))
            self._s3 = session.client(
                "s3",
                region,
                endpoint_url=endpoint,
                aws_access_key_id=key_id,
                aws_secret_access_key=secret,
                config=config,
            )

    def close(self) -> None:
        self._s3.close()

    def exists(self) -> bool:
        # A listing, since the answer to a HEAD has no body to say why it was refused.
        with self._explained("list"):
            try:
                self._s3.list_objects_v2(Bucket=self.name, MaxKeys=1)
            except self._s3.exceptions.NoSuchBucket:
                return False
        return True

    def create_if_missing(self) -> bool:
        """Say whether it was made."""
        with self._explained("create"):
            try:
                self._s3.head_bucket(Bucket=self.name)
            except ClientError as error:
                # A key that may only write can't look, so leave any other answer to the upload.
                if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                    self._create()
                    return True
        return False

    def put(self, key: str, body: bytes) -> None:
        with self._explained("write to"):
            self._s3.put_object(Bucket=self.name, Key=key, Body=body, ContentType="application/json")

    def delete(self, key: str) -> None:
        with self._explained("delete from"):
            self._s3.delete_object(Bucket=self.name, Key=key)

    def get(self, key: str) -> bytes:
        """Nothing, for an object that is gone or too large to be ours."""
        with self._explained("read"):
            try:
                found = self._s3.get_object(Bucket=self.name, Key=key)
            except self._s3.exceptions.NoSuchKey:
                return b""
            with found["Body"]:
                return found["Body"].read() if found["ContentLength"] <= MAX_MEGABYTES * 1_000_000 else b""

    def pages(self, prefix: str) -> Iterator[list[str]]:
        """The keys under a prefix, up to a thousand at a time."""
        with self._explained("list"):
            for page in self._s3.get_paginator("list_objects_v2").paginate(Bucket=self.name, Prefix=prefix):
                yield [each["Key"] for each in page.get("Contents", [])]

    def _create(self) -> None:
        if self._region in _REGIONLESS:
            self._s3.create_bucket(Bucket=self.name)
        else:
            where = {"LocationConstraint": self._region}
            self._s3.create_bucket(Bucket=self.name, CreateBucketConfiguration=where)  # type: ignore[arg-type]

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        """A store's own words may repeat a key, so only its error code is passed on."""
        failed = f"Can't {verb} the archive's bucket, {self.name}"
        try:
            yield
        except ClientError as error:
            code = error.response.get("Error", {}).get("Code") or ""
            if not re.fullmatch(r"[A-Z][A-Za-z.]{1,39}", code) or any(key in code for key in self._keys):
                code = f"HTTP {error.response['ResponseMetadata']['HTTPStatusCode']}"
            raise Refusal(f"{failed}: the store answered {code}. {_FIXES.get(code, '')}".strip()) from None
        except (BotoCoreError, ValueError) as error:
            fix = "Check ARCHIVE_ENDPOINT, and that the store is up."
            raise Refusal(f"{failed} ({type(error).__name__}). {fix}") from None
