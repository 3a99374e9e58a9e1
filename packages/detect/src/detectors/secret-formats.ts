/** A kind of secret that can be told by its form alone. */
export interface SecretFormat {
  readonly kind: string;
  /** Literal texts of three characters or more, of which one starts each secret. */
  readonly prefixes: readonly string[];
  /** The source of an expression for what follows. A group named `value` narrows the secret to that part. */
  readonly rest: string;
  /** The source for a part of the secret that comes before the prefix, if the prefix does not start it. */
  readonly lead?: string;
  /** Letter case is free. */
  readonly anyCase?: true;
}

const [hex, base62, base64url, base64] = ["[0-9a-f]", "[A-Za-z0-9]", String.raw`[\w-]`, "[A-Za-z0-9+/]"];
const uuid = `${hex}{8}(?:-${hex}{4}){3}-${hex}{12}`;
const ends = "(?![A-Za-z0-9])";

// Short prefixes also start ordinary names, which a random secret does not look like: it has no long stretch without
// a capital or digit at its start, and mixes its characters.
const random = String.raw`(?=[\w-]{0,23}[A-Z0-9])(?![A-Z]?[a-z]{3,}(?:[A-Z_-][a-z]{2,}){4})`;

/** `NAME = "value"`, in code, settings or JSON. */
const assigned = (value: string): string => String.raw`[\s\0"'\\]{0,8}(?:[:=]>?|\s)[\s\0"'\\]{0,8}(?<value>${value})`;

const format = (kind: string, prefixes: string, rest: string, more?: Partial<SecretFormat>): SecretFormat => ({
  kind,
  prefixes: prefixes.split(" "),
  rest,
  ...more,
});

/**
 * Providers lengthen their secrets without notice, so where a prefix is distinctive the length is only a minimum. An
 * unbounded repeat comes last: the expression then cannot fail after it, which keeps a search linear.
 */
export const providerFormats: readonly SecretFormat[] = [
  format("1Password service account token", "ops_eyJ", String.raw`[\w+/=-]{100,}`),
  format("Adafruit IO key", "aio_", `${random}${base62}{28}${ends}`),
  format("Adobe client secret", "p8e-", `${random}${base64url}{32}${ends}`),
  format("age identity", "AGE-SECRET-KEY-1", "[0-9A-Z]{58,}"),
  format("Airtable token", "pat", String.raw`${base62}{14}\.${hex}{64}`),
  format("Alibaba Cloud access key", "LTAI", `${random}${base62}{12,22}${ends}`),
  format("Anthropic key", "sk-ant-", String.raw`[a-z]{3,5}\d\d-${base64url}{40,}`),
  format("Apify token", "apify_api_", `${base62}{36,}`),
  format("Atlassian token", "ATATT3 ATCTT3", String.raw`[\w=-]{100,}`),
  format("AWS access key", "AKIA ASIA ABIA ACCA", `[A-Z0-9]{16}(?![A-Za-z0-9+=])(?<![+/].{20}(?=/))`),
  format("AWS Bedrock key", "ABSK bedrock-api-key-", `${base64}{100,}={0,2}`),
  format(
    "AWS secret key",
    "secret_access_key secretaccesskey secret-access-key aws_secret_key",
    assigned(`${base64}{40}${ends}`),
    { anyCase: true, lead: "" },
  ),
  format("AWS session token", "session_token sessiontoken", assigned(`${base64}{100,}={0,2}`), {
    anyCase: true,
    lead: "",
  }),
  format("Azure key", "AccountKey= SharedAccessKey=", `(?<value>${base64}{43,}={0,2})`),
  format("Azure key", "JQQJ99", `${base62}{18,26}`, { lead: `${base62}{52}` }),
  format("Azure client secret", "7Q~ 8Q~", String.raw`[\w~.-]{31,34}`, { lead: String.raw`[\w~.-]{3}` }),
  format("Bitbucket app password", "ATBB", `${random}${base62}{32}${ends}`),
  format("Brevo key", "xkeysib- xsmtpsib-", `${hex}{64}-${base62}{16}`),
  format("Buildkite token", "bkua_", `${hex}{40,}`),
  format("CircleCI token", "CCIPAT_ CCIPRJ_", `${base62}{21,22}_${hex}{40}`),
  format("Clojars token", "CLOJARS_", `${hex}{60}`),
  format("Cloudflare token", "cfk_ cfut_ cfat_", `${random}${base62}{40,}`),
  format("Contentful token", "CFPAT-", `${base64url}{43,}`),
  format("crates.io token", "cio", `${random}${base62}{32}(?![\\w+/=-])(?<![+/_-].{35})`),
  format("Databricks token", "dapi", String.raw`${hex}{32}(?:-\d)?${ends}`),
  format(
    "Datadog key",
    "dd_api_key dd_app_key dd-api-key dd-application-key datadog_api_key",
    assigned(`${hex}{32,40}${ends}`),
    { anyCase: true },
  ),
  format("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", `${hex}{64}`),
  format(
    "Discord webhook",
    "discord.com/api/webhooks/ discordapp.com/api/webhooks/",
    String.raw`\d{17,20}/(?<value>${base64url}{60,})`,
  ),
  format("Docker Hub token", "dckr_pat_ dckr_oat_", `${base64url}{27,}`),
  format(
    "Doppler token",
    "dp.pt. dp.ct. dp.sa. dp.said. dp.st. dp.scim. dp.audit.",
    String.raw`(?:[\w-]{2,35}\.)?${base62}{40,}`,
  ),
  format("Dropbox token", "sl.", String.raw`(?:u\.)?${base64url}{130,}`),
  format("Duffel token", "duffel_live_ duffel_test_", `${base64url}{43,}`),
  format("Dynatrace token", "dt0c01. dt0s01. dt0s02. dt0s16.", String.raw`[A-Z0-9]{8,24}\.[A-Z0-9]{64}`),
  format("EasyPost key", "EZAK EZTK", `${base62}{54}${ends}`),
  format("Figma token", "figd_", `${base64url}{40,}`),
  format("Flutterwave key", "FLWSECK- FLWSECK_TEST-", `${hex}{32}(?:-X)?`),
  format("Fly.io token", "fm2_ fm1r_ fm1a_", `${base64}{100,}={0,2}`),
  format("Fly.io token", "fo1_", `${random}${base64url}{43,}`),
  format("Frame.io token", "fio-u-", `${base64url}{64,}`),
  format("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", `${base62}{36,}`),
  format("GitHub token", "ghs_", String.raw`\d{1,20}_eyJ[\w.-]{36,}(?<!\.)`),
  format("GitHub token", "github_pat_", String.raw`${base62}{22}\w{40,}`),
  format(
    "GitLab token",
    "glpat- gloas- gldt- glrt- glrtr- glcbt- glptt- glft- glimt- glagent- glsoat- glffct- glwt-",
    String.raw`${base64url}{20,}(?:\.[0-9a-z]{2}\.[0-9a-z]{9}|\.[0-9a-z]{9})?`,
  ),
  format("Google API key", "AIza", `${base64url}{35}${ends}`),
  format("Google OAuth secret", "GOCSPX-", `${base64url}{28,}`),
  format("Google OAuth token", "ya29.", String.raw`[\w.-]{50,}(?<!\.)`),
  format("Grafana token", "glsa_", `${base62}{32}_${hex}{8}`),
  format("Grafana token", "glc_eyJ", `${base64}{32,}={0,2}`),
  format("Groq key", "gsk_", `${random}${base62}{48,}`),
  format("HashiCorp Terraform token", ".atlasv1.", `${base64url}{60,}`, { lead: `${base62}{14}` }),
  format("HashiCorp Vault token", "hvs. hvb. hvr.", `${random}${base64url}{24,}`),
  format("Heroku token", "HRKU-", `${base64url}{36,}`),
  format("HubSpot token", "pat-na1- pat-na2- pat-eu1-", uuid),
  format("Hugging Face token", "hf_", `${random}${base62}{34,40}${ends}`),
  format("JFrog token", "AKCp", `${base62}{69}${ends}`),
  format("JFrog token", "cmVmdGtuOjAx", `${base62}{52}`),
  format("LangSmith key", "lsv2_pt_ lsv2_sk_", `${hex}{32}_${hex}{10}`),
  format("Linear key", "lin_api_ lin_oauth_", `${base62}{40,}`),
  format("Mailchimp key", "-us", String.raw`\d{1,2}${ends}`, { lead: `${hex}{32}` }),
  format("Mapbox token", "sk.eyJ", String.raw`[\w.-]{60,}(?<!\.)`),
  format("Neon key", "napi_", `(?=[a-z]{0,31}\\d)[a-z0-9]{64}${ends}`),
  format("Netlify token", "nfp_ nfc_ nfo_ nfu_ nfb_", `${random}${base62}{36}${ends}`),
  format("New Relic key", "NRAK-", "[A-Z0-9]{27,}"),
  format("Notion token", "ntn_", `${random}${base62}{46,}`),
  format("Notion token", "secret_", `${random}${base62}{43}${ends}`),
  format("npm token", "npm_", `${random}${base62}{36,}`),
  format("NVIDIA key", "nvapi-", `${base64url}{60,}`),
  format("OpenAI key", "sk-proj- sk-svcacct- sk-admin- sk-None-", `${base64url}{40,}`),
  format("OpenAI key", "sk-", `${random}${base62}{48}${ends}`),
  format("OpenRouter key", "sk-or-v1-", `${hex}{64}`),
  format("OpenShift token", "sha256~", `${base64url}{43}`),
  format("Perplexity key", "pplx-", `${base62}{48,}`),
  format("Pinecone key", "pcsk_", String.raw`${base62}{5,7}_\w{50,}`),
  format("PlanetScale token", "pscale_tkn_ pscale_pw_ pscale_oauth_", `${base64url}{32,}`),
  format("PostHog key", "phx_", `${random}${base62}{43,}`),
  format("Postman key", "PMAK-", `${hex}{24}-${hex}{34}`),
  format("Prefect key", "pnu_ pnb_", `${random}${base62}{36}${ends}`),
  format("Pulumi token", "pul-", `${hex}{40}${ends}`),
  format("PyPI token", "pypi-AgE", `${base64url}{50,}`),
  format("ReadMe key", "rdme_", "[a-z0-9]{70}"),
  format("Render key", "rnd_", `${random}${base62}{28}${ends}`),
  format("Replicate token", "r8_", `${random}${base62}{37}${ends}`),
  format("Resend key", "re_", String.raw`${random}${base62}{8}_(?=[a-z]{0,19}[A-Z0-9])${base62}{24}(?!\w)`),
  format("RubyGems key", "rubygems_", `${hex}{48}`),
  format("SendGrid key", "SG.", String.raw`${base64url}{22}\.${base64url}{43}`),
  format("Sentry token", "sntryu_ sntrya_ sntryi_", `${hex}{64}`),
  format("Sentry token", "sntrys_", String.raw`[\w+/=]{60,}`),
  format("Shippo token", "shippo_live_ shippo_test_", `${hex}{40}`),
  format("Shopify token", "shpat_ shpca_ shppa_ shpss_", "[0-9a-fA-F]{32,}"),
  format(
    "Slack token",
    "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp- xoxe.xoxb- xoxe.xoxp- xoxe.xapp-",
    String.raw`\d[A-Za-z0-9-]{24,}`,
  ),
  format("Slack token", "xwfp-", `${random}[A-Za-z0-9-]{20,}`),
  format("Slack webhook", "hooks.slack.com/triggers/", String.raw`[ET][A-Z0-9]{8,12}/\d{8,20}/(?<value>${hex}{32})`),
  format("Slack webhook", "hooks.slack.com/services/", `T[A-Z0-9]{8,12}/B[A-Z0-9]{8,12}/(?<value>${base62}{24,})`),
  format("Sonar token", "squ_ sqa_ sqp_", `${hex}{40}`),
  format("Sourcegraph token", "sgp_", `(?:(?:${hex}{16}|local)_)?${hex}{40}`),
  format("Square token", "sq0atp- sq0csp-", `${base64url}{22,}`),
  format("Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_", `${base62}{24,}`),
  format("Stripe key", "sk_org_", `(?:live_|test_)?${random}${base62}{24,}`),
  format("Stripe webhook secret", "whsec_", `${base64}{32,}={0,2}`),
  format("Supabase token", "sbp_", `${hex}{40}`),
  format("Supabase key", "sb_secret_", `${base64url}{31,}`),
  format(
    "Tailscale key",
    "tskey-api- tskey-auth- tskey-client- tskey-scim- tskey-webhook-",
    `${base62}{8,20}-${base62}{20,}`,
  ),
  format("Tavily key", "tvly-", `(?:dev-|prod-)?${base62}{32,}`),
  format("Telegram bot token", ":AA", `${base64url}{33}${ends}`, { lead: String.raw`(?:bot)?\d{8,10}` }),
  format("Typeform token", "tfp_", String.raw`${random}\w{59,}`),
  format("Vercel token", "vcp_ vci_ vca_ vcr_ vck_", `${random}${base62}{56,}`),
  format("xAI key", "xai-", `${base62}{80,}`),
];

/** A value that documentation puts where a password goes. */
const placeholder = String.raw`(?:(?:my|your|the|db|proxy)?[_-]?(?:p(?:ass|w)?(?:w(?:or)?d)?|secret|token|key)\d?|test|x+|\*+|\.+|[$%<{[(][^@]{0,64}|\[redacted[^@]{0,80})@`;

export const generalFormats: readonly SecretFormat[] = [
  format("Teamgate token", "tgm_ tga_ tge_ tgb_ tgc_ tgs_", `${base64url}{43}`),
  format(
    "JSON Web Token",
    "eyJ",
    String.raw`(?<![\w-]{4}(?<!\\[bfnrt]eyJ))${base64url}{7,3000}\.(?:ey|ew|\.?(?=${base64url}{16}))[\w.-]{16,}(?<!\.)`,
  ),
  // The line breaks of a key inside a string are escapes. The last line is optional, since a part of a key is secret too.
  format(
    "private key",
    "-----BEGIN",
    String.raw`[A-Z0-9 ]{1,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[nr]|[A-Za-z-]{4,12}: [^\0\r\n\\]{1,80}(?=[\r\n\\])){0,16}${base64}{40}(?:[A-Za-z0-9+/=\s\\]*-----END[A-Z0-9 ]{1,40}-----|[A-Za-z0-9+/=\s\\]*[A-Za-z0-9+/=])?`,
    { lead: "" },
  ),
  format(
    "password in a URL",
    "://",
    String.raw`(?<=[a-z0-9]://)[\w.%+~-]{0,128}:(?!${placeholder})(?<value>[^\s\0"'\x60/?#\\@<>]{4,256}(?:@[^\s\0"'\x60/?#\\@<>,;]{1,64}){0,2})@[\w[]`,
    { anyCase: true, lead: "" },
  ),
];
