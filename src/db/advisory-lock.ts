/**
 * The SQL for the key of the advisory lock that the expression `name` stands for. Such locks are the whole database's,
 * and each of its schemas may hold another scheduler.
 */
export const advisoryKey = (name: string) => `hashtextextended('punctual ' || current_schema() || ' ' || ${name}, 0)`
