// Requests for every RPC, built from the descriptors, so that a new RPC is covered without being named.
import { fromBinary, getOption, ScalarType } from "@bufbuild/protobuf";
import { field as fieldRules } from "@bufbuild/protovalidate/gen/buf/validate/validate_pb.js";
import { BridgeService, ErrorInfoSchema, ResolverService, services } from "@teamgate/api";

// Only a bridge's token opens BridgeService, and tests/bridge tries it with the others.
export const methods = Object.values(services).flatMap((service) => (service === BridgeService ? [] : service.methods));
export const isForEdges = (method) => method.parent === ResolverService;
export const isForOperators = (method) =>
  method.parent.name === "InstanceService" || ["CreateOrg", "ListOrgs", "DeleteOrg"].includes(method.name);
export const isRead = (method) => /^(Get|List|Explain|Inspect|Plan|Preview|WhoAmI)/.test(method.name);
const rulesOf = (field) => getOption(field, fieldRules);
export const isTimestamp = (field) => field.message?.typeName === "google.protobuf.Timestamp";
export const isId = (field) => /(^|_)ids?$/.test(field.name) && field.name !== "client_id";

/** One for each RPC and each choice of an arm from each of its oneofs. */
export const variants = methods.flatMap((method) =>
  method.input.oneofs
    // preview.test.ts walks the other arms, each beside the write that it stands for.
    .map(({ fields }) => ({ fields: method.name === "PreviewWrite" ? fields.slice(0, 1) : fields }))
    .reduce((choices, { fields }) => choices.flatMap((arms) => fields.map((field) => [...arms, field])), [[]])
    .map((arms) => ({ method, arms, label: [method.name, ...arms.map(({ jsonName }) => jsonName)].join(" ") })),
);

function valueFor(field, values) {
  if (isTimestamp(field)) return "2100-01-01T00:00:00Z";
  if (field.message) return fill(field.message, values);
  if (field.enum) return field.enum.values[1].name;
  const name = field.jsonName.replace(/Ids$/, "Id");
  if (name in values) return values[name];
  if (field.scalar === ScalarType.BOOL) return true;
  const least = rulesOf(field).type.value?.greaterThan?.value;
  if (least !== undefined) return Number(least);
  throw new Error(`There is no value for ${field}. Add one to every-rpc-world.ts.`);
}

function fill(message, values, arms) {
  if (!arms && message.oneofs.length > 0) throw new Error(`${message} has a nested oneof, which no variant covers.`);
  const fields = message.fields.filter((field) => !field.oneof || arms.includes(field));
  return Object.fromEntries(
    fields.map((field) => {
      const value = valueFor(field, values);
      return [field.jsonName, field.fieldKind === "list" ? [value] : value];
    }),
  );
}

/** A valid request with every field set, as JSON. */
export function requestFor({ method, arms }, world) {
  const request = fill(method.input, world.values, arms);
  return { ...request, ...world.adjust[method.name]?.(request) };
}

/** The request without its filters. */
export function unfiltered(method, request) {
  const needed = (field) => !field.oneof && (rulesOf(field).required || (isId(field) && !rulesOf(field).ignore));
  return Object.fromEntries(method.input.fields.filter(needed).map(({ jsonName }) => [jsonName, request[jsonName]]));
}

/** Each value in a request, nested ones too, with a function that gives the request with another in its place. */
export function leavesOf(message, request) {
  return message.fields
    .filter(({ jsonName }) => request[jsonName] !== undefined)
    .flatMap((field) => {
      const listed = field.fieldKind === "list";
      const value = listed ? request[field.jsonName][0] : request[field.jsonName];
      const put = (other) => ({ ...request, [field.jsonName]: listed ? [other] : other });
      if (!field.message || isTimestamp(field)) return [{ field, value, put }];
      return leavesOf(field.message, value).map((leaf) => ({ ...leaf, put: (other) => put(leaf.put(other)) }));
    });
}

/** Posts JSON, text as it is, or binary protobuf. `reason` is "ok" for a success. */
export async function post(controlUrl, method, token, request) {
  const binary = request instanceof Uint8Array;
  const response = await fetch(`${controlUrl}/${method.parent.typeName}/${method.name}`, {
    method: "POST",
    headers: {
      "content-type": binary ? "application/proto" : "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: binary || typeof request === "string" ? request : JSON.stringify(request),
  });
  const text = await response.text();
  const body = binary && response.ok ? {} : JSON.parse(text);
  const info = body.details?.find(({ type }) => type === ErrorInfoSchema.typeName);
  const reason = response.ok ? "ok" : info && fromBinary(ErrorInfoSchema, Buffer.from(info.value, "base64")).reason;
  return { status: response.status, reason, body, text };
}
