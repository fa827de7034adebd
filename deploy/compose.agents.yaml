# Only for submitted agents. Their sandbox needs namespaces and mounts, which Docker's own profiles forbid.
# docker compose -f compose.yaml -f deploy/compose.agents.yaml up -d
services:
  bluffhouse:
    security_opt: ["seccomp=unconfined", "apparmor=unconfined"]
