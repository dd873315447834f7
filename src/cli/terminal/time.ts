/** An ISO time as `2027-03-01 07:00:00`. */
export const secondText = (time: string): string => time.slice(0, 19).replace('T', ' ');

export const minuteText = (time: string): string => secondText(time).slice(0, 16);
