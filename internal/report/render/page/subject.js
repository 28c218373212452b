// A verdict is given on one output of a case, which is its subject.
import { suites } from "./data.js";
/** @import {Row} from "./data.js" */

/**
 * @typedef {object} Subject
 * @property {Row} row
 * @property {string} digest
 */

/** @type {(row: Row) => Subject[]} */
export const subjectsOf = (row) => row.digests.map((digest) => ({ row, digest }));

/**
 * Names a case in the same way in every report.
 * @param {Row} row
 */
export const caseKey = (row) => JSON.stringify([suites[row.suite].dir, suites[row.suite].name, row.id]);

/**
 * Names an output in the same way in every report. So what is stored under it carries
 * over to a newer report, unless the answer has changed.
 * @param {Subject} subject
 */
export const subjectKey = ({ row, digest }) => caseKey(row) + digest;
