import { Secret } from "@teamgate/secret";
import { MockAgent } from "undici";
import { expect, test } from "vitest";
import { ProviderClients } from "./providers.ts";

test("an issuer that signs in the people of every tenant is refused, and one tenant's is not", async () => {
  const origin = "https://login.microsoftonline.com";
  const dispatcher = new MockAgent();
  dispatcher.disableNetConnect();
  const discover = (tenant, named) => {
    dispatcher
      .get(origin)
      .intercept({ path: `/${tenant}/v2.0/.well-known/openid-configuration` })
      .reply(200, { issuer: `${origin}/${named}/v2.0` });
    const provider = { issuer: `${origin}/${tenant}/v2.0`, clientId: "client", clientSecret: new Secret("secret") };
    return new ProviderClients({ dispatcher }).discover(provider);
  };
  await expect(discover("common", "{tenantid}")).rejects.toThrow("your tenant's id");
  expect((await discover("acme.example", "1234")).serverMetadata().issuer).toBe(`${origin}/1234/v2.0`);
});
