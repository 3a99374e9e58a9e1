import { team } from "./stage.ts";

/** A member with a signed-in browser that follows no redirect by itself. */
export async function signIn(org, name, roles) {
  const member = await org.member(name, roles);
  const headers = { cookie: await org.signIn(member.id) };
  async function visit(url, form) {
    const post = form && { method: "POST", body: new URLSearchParams(form) };
    const response = await fetch(url, { headers, redirect: "manual", ...post });
    const text = await response.text();
    const fields = Object.fromEntries(
      [...text.matchAll(/name="(csrf|question)" value="([^"]*)"/g)].map((it) => it.slice(1)),
    );
    return {
      status: response.status,
      location: response.headers.get("location"),
      headers: response.headers,
      text,
      fields,
    };
  }
  const person = {
    ...member,
    visit,
    link: async ({ serverId, unitId }, scope = team(unitId)) =>
      (await member.servers.connectMCPServer({ serverId, scope })).url,
    /** Consents here and at the authorization server, and returns the URL that leads back. */
    async authorize(link) {
      const page = await visit(link);
      const { location, text } = await visit(link, page.fields);
      if (!location) throw new Error(page.text + text);
      const answer = await fetch(location, { redirect: "manual" });
      return answer.headers.get("location") ?? Promise.reject(new Error(await answer.text()));
    },
    async connect(scene, scope) {
      const { status, text } = await visit(await person.authorize(await person.link(scene, scope)));
      if (status !== 200) throw new Error(text);
      await scene.discovered();
    },
  };
  return person;
}
