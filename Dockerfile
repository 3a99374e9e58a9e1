FROM node:24-slim AS source
WORKDIR /app
COPY . .

FROM source AS console
RUN npx -y "$(node -p 'require("./package.json").packageManager')" install \
      --frozen-lockfile --filter "@teamgate/console..." \
 && apps/console/node_modules/.bin/vite build apps/console

FROM source AS build
RUN npx -y "$(node -p 'require("./package.json").packageManager')" install \
      --frozen-lockfile --prod --filter-prod "@teamgate/cli..." \
 && chmod +x apps/cli/src/main.ts

FROM node:24-slim
# The code belongs to root, so the user that runs it cannot change it.
COPY --from=build /app /app
COPY --from=console /app/apps/console/dist /app/apps/console/dist
RUN ln -s /app/apps/cli/src/main.ts /usr/local/bin/teamgate \
 && install -d -o 1000 -g 1000 /var/lib/teamgate
# Below the volume's top, which may belong to root and then cannot be made private.
ENV NODE_ENV=production TEAMGATE_DATA_DIR=/var/lib/teamgate/data TEAMGATE_HOST=0.0.0.0
USER 1000:1000
VOLUME /var/lib/teamgate
EXPOSE 7420 7421
ENTRYPOINT ["teamgate"]
CMD ["up"]
