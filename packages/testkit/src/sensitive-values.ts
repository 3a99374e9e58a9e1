import { generateKeyPairSync, hash } from "node:crypto";

/** Makes up values of each format that the built-in detectors know. None is real, and a seed always gives the same. */
export class SensitiveValues {
  readonly #seed: string;
  #draws = 0;

  constructor(seed: string | number) {
    this.#seed = String(seed);
  }

  below(limit: number): number {
    return hash("sha256", `${this.#seed}:${this.#draws++}`, "buffer").readUInt32BE() % limit;
  }

  /** Fills in a template. `<b36>` is 36 characters of an alphabet, and `«…»` marks the secret if it is only a part. */
  fill(template: string): { text: string; value: string } {
    const filled = template.replace(/<([a-zA-Z])(\d+)>/g, (_, name: string, count: string) => {
      const alphabet = alphabets[name] as string;
      return Array.from({ length: Number(count) }, () => alphabet[this.below(alphabet.length)]).join("");
    });
    return { text: filled.replace(/[«»]/g, ""), value: /«(.*)»/s.exec(filled)?.[1] ?? filled };
  }

  /** The template's last digit is replaced by the right check digit. */
  card(template: string): string {
    const body = this.fill(template).text.slice(0, -1);
    const digits = [...body.replace(/\D/g, "")].reverse().map(Number);
    const sum = digits.reduce(
      (all, digit, at) => all + (at % 2 ? digit : ([0, 2, 4, 6, 8, 1, 3, 5, 7, 9][digit] ?? 0)),
      0,
    );
    return body + ((10 - (sum % 10)) % 10);
  }

  iban(template: string): string {
    const [country, account] = [template.slice(0, 2), this.fill(template.slice(2)).text];
    const number = [...`${account}${country}00`].map((character) => Number.parseInt(character, 36)).join("");
    const iban = country + String(98n - (BigInt(number) % 97n)).padStart(2, "0") + account;
    return this.below(2) ? iban : iban.replace(/.{4}(?=.)/g, "$& ");
  }

  /** One value of each format, with the text that it stands in, by the detector that should find it. */
  all(): { detector: string; format: string; text: string; value: string }[] {
    const of = (detector: string, templates: readonly string[], make?: (template: string) => string) =>
      templates.map((format) => ({ detector, format, ...this.fill(make ? make(format) : format) }));
    const asTags = (text: string) => String.fromCodePoint(...[...text].map((it) => 0xe0000 + it.charCodeAt(0)));
    return [
      ...of("secrets", secrets),
      ...of("payment_cards", cards, (template) => this.card(template)),
      ...of("ibans", ibans, (template) => this.iban(template)),
      ...of("us_ssns", ssns),
      ...of("emails", [
        "<l8>@<l6>.com",
        "<l5>.<l7>+<l3>@mail.<l6>.co.uk",
        "<l3>o'<l4>@<l5>-<l4>.example",
        "jö<l4>@<l5>.de",
      ]),
      ...of("phones", phones),
      ...of("hidden_text", ["<l24>"], (template) => asTags(this.fill(template).text)),
      ...of("hidden_text", ["\u202e", "\u200b\u200c\u200b\u200b\u200c\u200c", "\u{e0101}\u{e0150}\ufe03\u{e0120}"]),
    ];
  }
}

/** A new key in each PEM form that Node.js writes. */
export function privateKeys(): string[] {
  const rsa = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
  const ec = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey;
  const locked = { cipher: "aes-128-cbc", passphrase: "made-up" };
  return [
    rsa.export({ format: "pem", type: "pkcs1" }),
    rsa.export({ format: "pem", type: "pkcs1", ...locked }),
    rsa.export({ format: "pem", type: "pkcs8", ...locked }),
    ec.export({ format: "pem", type: "sec1" }),
    generateKeyPairSync("ed25519").privateKey.export({ format: "pem", type: "pkcs8" }),
  ].map((pem) => String(pem).trim());
}

const [lower, digits] = ["abcdefghijklmnopqrstuvwxyz", "0123456789"];
const base62 = lower + lower.toUpperCase() + digits;
const alphabets: Readonly<Record<string, string>> = {
  b: base62,
  u: `${base62}-_`,
  B: `${base62}+/`,
  h: "0123456789abcdef",
  d: digits,
  n: "2345789",
  l: lower,
  L: lower.toUpperCase(),
  m: lower + digits,
  M: lower.toUpperCase() + digits,
  T: `${lower.toUpperCase()}234567`,
};

const words = (text: string): string[] => text.trim().split(/\s+/);

const secrets = [
  ...words(`
    ops_eyJ<b620> aio_<b28> p8e-<u32> AGE-SECRET-KEY-1<M58> pat<b14>.<h64> LTAI5t<b18> sk-ant-api03-<u93>AA
    sk-ant-admin01-<u93>AA apify_api_<b36> ATATT3xFfGF0<u171>=<M8> AKIA<T16> ASIA<T16> ABSKQmVkcm9ja0FQSUtleS<B108>==
    AWS_SECRET_ACCESS_KEY=«<B40>» aws_session_token=«<B400>=» AccountKey=«<B86>==»;EndpointSuffix=core.windows.net
    <b52>JQQJ99AK<b24> <b3>8Q~<u34> ATBB<b24><M8> xkeysib-<h64>-<b16> bkua_<h40> CCIPAT_<b22>_<h40> CLOJARS_<h60>
    cfut_<b40><h8> CFPAT-<u43> cio<b32> dapi<h32> DD_API_KEY=«<h32>» dop_v1_<h64>
    https://discord.com/api/webhooks/<d19>/«<u68>» dckr_pat_<u27> dp.pt.<b43> dp.st.dev.<b43> sl.<u140> duffel_live_<u43>
    dt0c01.<T24>.<T64> EZAK<b54> figd_<u40> FLWSECK-<h32>-X fm2_<B560>= fo1_<u43> fio-u-<u64> ghp_<b36> ghs_<b36>
    ghs_<d7>_eyJ<u33>.eyJ<u300>.<u85>A dp.said.<b43> xwfp-<d13>-<d13>-<d13>-<b24> sk_org_live_<b99> sk-None-<b48>
    https://hooks.slack.com/triggers/T<M10>/<d13>/«<h32>»
    github_pat_<b22>_<b59> glpat-<u20> glpat-<u36>.01.<m9> glrt-<u20> AIzaSy<u33> GOCSPX-<u28> ya29.a0<u160>
    glsa_<b32>_<h8> glc_eyJ<B120>== gsk_<b52> <b14>.atlasv1.<b67> hvs.<b24> hvs.CAES<u91> HRKU-AA<u58>
    pat-na1-<h8>-<h4>-<h4>-<h4>-<h12> hf_<b34> AKCp<b69> cmVmdGtuOjAx<b52> lsv2_pt_<h32>_<h10> lin_api_<b40> <h32>-us21
    sk.eyJ1Ijoi<u60>.<u22> napi_<m64> nfp_<b36> NRAK-<M27> ntn_<d11><b35> secret_<b43> npm_<b36> nvapi-<u64>
    sk-proj-<u74>T3BlbkFJ<u74> sk-<b20>T3BlbkFJ<b20> sk-or-v1-<h64> sha256~<u43> pplx-<b48> pcsk_<b6>_<b63>
    pscale_tkn_<u43> phx_<b47> PMAK-<h24>-<h34> pnu_<b36> pul-<h40> pypi-AgEIcHlwaS5vcmc<u150> rdme_<m70> rnd_<b28>
    r8_<b37> re_<b8>_<b24> rubygems_<h48> SG.<u22>.<u43> sntryu_<h64> sntrys_eyJpYXQiO<B130>_<B43> shippo_live_<h40>
    shpat_<h32> xoxb-<d13>-<d13>-<b24> xoxp-<d12>-<d12>-<d13>-<h32> xapp-1-<M11>-<d13>-<h64>
    https://hooks.slack.com/services/T<M10>/B<M10>/«<b24>» squ_<h40> sgp_<h16>_<h40> sq0csp-<u43> sk_live_<b24>
    sk_live_51<b97> rk_live_<b99> whsec_<b32> sbp_<h40> sb_secret_<u31> tskey-auth-<b12>CNTRL-<b33> tvly-dev-<b32>
    <d10>:AA<u33> tfp_<b44>_<b14> vcp_<b56> xai-<b80> tga_<u43> tgm_<u43> eyJhbGciOi<u26>.eyJzdWIiOi<u90>.<u43>
    postgres://app:«<b16>»@db.internal:5432/app redis://:«<b20>»@10.0.0.4 https://<l6>:«<b6>%40<b6>»@git.example/repo`),
  '"SecretAccessKey": "«<B40>»"',
  "aws_secret_access_key = «<B40>»",
];

const cards = [
  ...words(
    "4<d15> 51<d14> 55<d14> 23<d14> 34<d13> 37<d13> 6011<d12> 65<d14> 36<d12> 3530<d12> 62<d14> 62<d17> 6759<d12>",
  ),
  "4<d3> <d4> <d4> <d4>",
  "52<d2>-<d4>-<d4>-<d4>",
  "37<d2> <d6> <d5>",
  "62<d2> <d4> <d4> <d4> <d3>",
];

const ibans = words(
  "DE<d18> GB<L4><d14> FR<d10><M11><d2> NL<L4><d10> ES<d20> IT<L1><d10><M12> NO<d11> CH<d17> MT<L4><d5><M18>",
);
const ssns = ["1<d2>-<d1><n1>-<d3><n1>", "2<d2> <n2> <d3><n1>", "SSN: «4<d2><n2><d3><n1>»"];
const phones = [
  "+1<n1><d2><n1><d6>",
  "+44 20 <d4> <d4>",
  "+49 (0)30 <d7>",
  "+33 6 <d2> <d2> <d2> <d2>",
  "(<n1><d2>) <n1><d2>-<d4>",
  "<n1><d2>-<n1><d2>-<d4>",
];
