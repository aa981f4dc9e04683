# The API and every command, for use with a Neo4j at NEO4J_URI. It holds no Java, so it cannot run the managed one.
FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY . .
RUN npm ci && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
COPY --from=build /app /app
RUN ln -s /app/dist/cli/main.js /usr/local/bin/horotone && install -d -o node -g node /var/lib/horotone
USER node
WORKDIR /var/lib/horotone
# Inside a container the server must listen on every interface; the published port decides who reaches it.
ENV NODE_ENV=production HOROTONE_HOME=/var/lib/horotone HOROTONE_HOST=0.0.0.0 HOROTONE_PORT=4000
EXPOSE 4000
HEALTHCHECK --interval=10s --timeout=5s --start-period=120s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.HOROTONE_PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["horotone"]
CMD ["serve"]
