import { expect, test } from "vitest";
import { classify, isLoopbackHost, isWithin, parseAddress, parseNetwork } from "./address.ts";

const cases = {
  public: "8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1",
  private: `10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 198.18.0.1 192.0.2.1 240.0.0.1 012.0.0.1 fd12::1 fec0::1 4000::1
    2001:db8::1 ::ffff:10.0.0.1 ::ffff:a00:1 64:ff9b::a00:1 64:ff9b:1::808:808 2002:a00:1:: ::808:808`,
  loopback: "127.0.0.1 127.255.0.9 127.1 2130706433 0x7f000001 0177.0.0.1 ::1 [::1] 0:0:0:0:0:0:0:1 ::ffff:7f00:1",
  "link-local": `169.254.169.254 169.254.170.2 2852039166 0xa9.0xfe.0xa9.0xfe 0251.0376.0251.0376 169.254.43518 fe80::1
    fe80::1%eth0 ::ffff:169.254.169.254 ::FFFF:A9FE:A9FE ::a9fe:a9fe ::ffff:0:a9fe:a9fe 64:ff9b::a9fe:a9fe
    64:ff9b:1::a9fe:a9fe 2002:a9fe:a9fe::1`,
  metadata: `100.100.100.200 168.63.129.16 192.0.0.192 fd00:ec2::254 fd20:ce::254 ::ffff:100.100.100.200
    64:ff9b::a83f:8110 2002:a83f:8110::`,
  unroutable: "0.0.0.0 0 0.1.2.3 :: ::ffff:0:0 255.255.255.255 224.0.0.1 ff02::1 2001::1 64:ff9b::7f00:1 2002:7f00:1::",
};

test.each(Object.entries(cases))("%s addresses, in every spelling", (kind, texts) => {
  for (const text of texts.split(/\s+/)) expect([text, classify(parseAddress(text))]).toEqual([text, kind]);
});

test.each([
  ["10.0.0.0/8", "10.255.0.1", "11.0.0.0"],
  [" 10.1.2.3/16\r\n", "::ffff:10.1.0.0", "10.2.0.0"],
  ["10.1.2.3", "10.1.2.3", "10.1.2.2"],
  ["0.0.0.0/0", "10.0.0.1", "::1"],
  ["::ffff:10.0.0.0/104", "10.9.9.9", "11.0.0.0"],
  ["fd00::/8", "fd12::1", "fc00::1"],
  ["10.0.0.0/8", "10.0.0.1", "2002:a00:1::"],
])("%j holds %s and not %s", (cidr, inside, outside) => {
  expect([inside, outside].map((text) => isWithin(parseAddress(text), [parseNetwork(cidr)]))).toEqual([true, false]);
});

test("an unclear network is not read as some other one", () => {
  const texts = ["", "/8", "10/8", "010.0.0.0/8", "10.0.0.0/", "10.0.0.0/33", "::/129", "10.0.0.0/8/8", "::ffff:0:0/8"];
  expect(texts.filter(parseNetwork)).toEqual([]);
});

test("loopback hosts", () => {
  const loopback = ["localhost", "LOCALHOST.", "127.0.0.2", "::1", "[::1]"];
  const others = ["", "0.0.0.0", "::", "10.0.0.1", "localhost.example.com", "127.0.0.1.example.com"];
  expect([...loopback, ...others].filter(isLoopbackHost)).toEqual(loopback);
});
