# Neo4j and the API, reachable from this machine only. There is no default password:
#   echo "NEO4J_PASSWORD=$(openssl rand -hex 24)" > .env && docker compose up -d
name: horotone

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    stop_grace_period: 60s
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it to at least 8 characters with no slash}
      NEO4J_server_memory_heap_max__size: 1536m
      NEO4J_server_memory_pagecache_size: 1536m
      NEO4J_db_checkpoint_interval_time: 30s
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_dbms_usage__report_enabled: "false"
    ports:
      - 127.0.0.1:7687:7687 # Bolt
      - 127.0.0.1:7474:7474 # Neo4j Browser
    volumes:
      - neo4j-data:/data
    healthcheck:
      # The port opens before the database has recovered, so only a query will do.
      test:
        - CMD-SHELL
        - NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell --username neo4j "RETURN 1"
      interval: 15s
      timeout: 15s
      start_period: 120s

  api:
    build: .
    # Builds the sample if the database has no build yet, then serves.
    command: start
    init: true
    restart: unless-stopped
    stop_grace_period: 40s
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      HOROTONE_ALLOWED_HOSTS: localhost
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it to at least 8 characters with no slash}
    ports:
      - 127.0.0.1:4000:4000
    volumes:
      - horotone-home:/var/lib/horotone
    healthcheck:
      test:
        - CMD
        - node
        - -e
        - 'fetch("http://127.0.0.1:4000/readyz").then(({ ok }) => process.exit(ok ? 0 : 1))'
      interval: 10s
      timeout: 5s
      start_period: 120s

volumes:
  neo4j-data:
  horotone-home:
