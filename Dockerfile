# This file has not been built: see "Docker" in docs/deployment.md.
FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --no-audit --no-fund && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
ENV NODE_ENV=production NODE_OPTIONS=--v8-pool-size=0
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/proto /app/proto
COPY --from=build /app/dist /app/dist
RUN ln -s /app/dist/main.js /usr/local/bin/worldmon && install -d -o node -g node /data
# The image's own unprivileged user, by number so that Kubernetes can check it.
USER 1000:1000
# Every command then finds the same data directory, /data/.worldmon, with no flag.
WORKDIR /data
VOLUME /data
EXPOSE 8787
HEALTHCHECK --interval=15s --timeout=5s CMD ["node", "-e", "fetch('http://127.0.0.1:' + (Number(process.env.WORLDMON_PORT) || 8787) + '/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["worldmon"]
CMD ["serve", "--host", "0.0.0.0"]
