# docs/deploy.md explains this file. First run: docker compose run --rm bluffhouse serve
name: bluffhouse

services:
  bluffhouse:
    build: .
    restart: unless-stopped
    env_file:
      - path: .env
        required: false
    environment:
      # Whatever .env says, the data stays in the volume.
      DATA_DIR: /var/lib/bluffhouse/data
      # The container's own addresses. The API is off without HTTP_API_PORT, and unpublished without `ports`.
      HTTP_API_HOST: 0.0.0.0
    # ports: ["127.0.0.1:8000:8000"]
    volumes:
      - home:/var/lib/bluffhouse
    read_only: true
    tmpfs:
      - /tmp:exec,mode=1777
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local

volumes:
  home:
