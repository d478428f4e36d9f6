/** The fields of a `stat` file of /proc, from the state on. The name before them may hold spaces and brackets. */
export const statFields = (text: string): string[] => text.replace(/^.*\) /s, '').split(' ');
