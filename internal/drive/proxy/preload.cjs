// Sends this process's HTTP connections through Assay's recorder.
//
// It works beneath fetch, undici, http, https and http2, where they open a socket,
// so it holds whichever agent or dispatcher an SDK brings. Other sockets, such as a
// database's, are left alone.
"use strict";

const diagnostics = require("node:diagnostics_channel");
const http = require("node:http");
const net = require("node:net");
const tls = require("node:tls");

const { connect: connectTCP } = net;
const { connect: connectTLS } = tls;

/** @typedef {tls.ConnectionOptions & {signal?: AbortSignal, highWaterMark?: number}} Options */

/** Whether the socket that is being opened is for HTTP. */
let forHTTP = false;

/**
 * Opens a tunnel to the host in options. It returns nothing for a connection that
 * is not to a host, or is to the recorder itself.
 * @param {URL} proxy
 * @param {Options} options
 */
function tunnel(proxy, options) {
  const host = options.host || "localhost";
  if (options.socket || options.path || !options.port || (host === proxy.hostname && String(options.port) === proxy.port)) {
    return undefined;
  }
  const { timeout, signal, highWaterMark } = options;
  const toProxy = { host: proxy.hostname, port: Number(proxy.port), noDelay: true, timeout, signal, highWaterMark };
  const socket = connectTCP(toProxy);
  const target = `${net.isIPv6(host) ? `[${host}]` : host}:${options.port}`;
  const login = Buffer.from(`${proxy.username}:${proxy.password}`).toString("base64");
  // With no reply to wait for, the caller can have the socket at once, as it expects.
  socket.write(`CONNECT ${target} HTTP/1.1\r\nHost: ${target}\r\nProxy-Authorization: Basic ${login}\r\nAssay-No-Reply: 1\r\n\r\n`);
  return socket;
}

/**
 * Returns the options and the listener in any of the forms that connect takes.
 * @param {any[]} args
 * @returns {[Options, (() => void) | undefined]}
 */
function parse(args) {
  const [port, host] = args;
  const positional = typeof port === "object" ? {} : Number(port) > 0 ? { port, ...(typeof host === "string" && { host }) } : { path: port };
  return [{ ...positional, ...args.find((arg) => typeof arg === "object") }, args.find((arg) => typeof arg === "function")];
}

/**
 * Returns open, with the sockets that it opens marked as HTTP's.
 * @param {Function} open
 * @returns {(this: http.Agent, ...args: unknown[]) => unknown}
 */
function marked(open) {
  return function (...args) {
    forHTTP = true;
    try {
      return open.apply(this, args);
    } finally {
      forHTTP = false;
    }
  };
}

/** @param {URL} proxy */
function install(proxy) {
  net.connect = net.createConnection = (...args) => {
    const [options, listener] = parse(args);
    const socket = forHTTP && tunnel(proxy, options);
    forHTTP = false;
    if (!socket) return Reflect.apply(connectTCP, net, args);
    return listener ? socket.once("connect", listener) : socket;
  };

  tls.connect = (...args) => {
    const [options, listener] = parse(args);
    const offersHTTP = Array.isArray(options.ALPNProtocols) && options.ALPNProtocols.some((name) => name === "h2" || name === "http/1.1");
    const socket = (forHTTP || offersHTTP || Number(options.port) === 443) && tunnel(proxy, options);
    forHTTP = false;
    return socket ? connectTLS({ ...options, socket }, listener) : Reflect.apply(connectTLS, tls, args);
  };

  // Every agent opens its sockets here, and before version 22 with a net.connect that it saved.
  /** @type {any} Its types leave out createSocket. */
  const agent = http.Agent.prototype;
  if (agent.createConnection === connectTCP) agent.createConnection = net.connect;
  agent.createSocket = marked(agent.createSocket);

  // Each copy of undici, Node's own included, announces a connection just before it opens it.
  diagnostics.channel("undici:client:beforeConnect").subscribe(() => {
    forHTTP = true;
    queueMicrotask(() => (forHTTP = false));
  });
}

if (process.env.NODE_ASSAY_PROXY) install(new URL(process.env.NODE_ASSAY_PROXY));
