FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm install --global --prefix /opt/teamgate "$(./dev pack)"

FROM node:24-slim
# The code belongs to root, so the user that runs it cannot change it.
COPY --from=build /opt/teamgate /usr/local
# The sandbox of the bridge's servers, and the authorities that they trust.
RUN apt-get update && apt-get install --yes --no-install-recommends bubblewrap ca-certificates && rm -rf /var/lib/apt/lists
RUN install -d -o 1000 -g 1000 /var/lib/teamgate
# Below the volume's top, which may belong to root and then cannot be made private.
ENV NODE_ENV=production TEAMGATE_DATA_DIR=/var/lib/teamgate/data TEAMGATE_HOST=0.0.0.0
USER 1000:1000
VOLUME /var/lib/teamgate
EXPOSE 7420 7421 7422
ENTRYPOINT ["teamgate"]
CMD ["up"]
