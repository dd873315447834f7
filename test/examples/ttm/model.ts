// What a tracking system would make of EPOD's messages. It knows nothing of EPOD's tables.
const text = (xml, tag) => new RegExp(`<${tag}>([^<]*)<`).exec(xml)?.[1];
const each = (xml, tag) => xml.split(`<${tag}>`).slice(1);
const row = (...values) => values.filter((value) => value !== undefined).join('|');

export class Ttm {
  /** Whatever it heard twice, or before it could make sense of it. */
  faults = [];
  tripsHeard = [];
  #trips = new Map();
  #stops = new Map();
  #orders = new Map();
  #versions = new Set();
  #events = { outcomes: [], resequences: [], starts: [] };

  hear(xml) {
    const type = text(xml, 'EVENT_TYPE');
    for (const detail of each(xml, 'EVENT_DETAIL')) {
      const [header, ...stops] = detail.split('<STOP>');
      const trip = text(header, 'TRIP_ID');
      if (type === 'TRP') {
        this.tripsHeard.push(trip);
        this.#trips.set(trip, row(trip, text(header, 'VEHICLE_ID'), text(header, 'DRIVER_ID')));
      }
      if (trip && !this.#trips.has(trip)) this.faults.push(`${type} names the unknown trip ${trip}`);
      if (type === 'RES') this.#events.resequences.push(trip);
      if (type === 'TRP' || type === 'RES') {
        const listed = stops.map((stop) => row(trip, text(stop, 'STOP_SEQ'), text(stop, 'ORDER_ID')));
        this.#stops.set(trip, listed);
      }
      for (const stop of stops) this.#hearStop(type, stop);
    }
  }

  #hearStop(type, stop) {
    const [id, address, status] = ['ORDER_ID', 'ADDRESS', 'STATUS'].map((tag) => text(stop, tag));
    const brings = status !== undefined && (type === 'TRP' || type === 'ORD');
    if (!brings && !this.#orders.has(id)) this.faults.push(`${type} names the unknown order ${id}`);
    // No job is given the same address twice.
    if (brings && this.#versions.has(row(id, address))) this.faults.push(`${type} repeats ${id} at ${address}`);
    if (brings) this.#versions.add(row(id, address));
    if (status !== undefined) this.#orders.set(id, row(id, address, status));
    if (type === 'DEL' || type === 'CAN') this.#events.outcomes.push(row(id, type === 'DEL' ? 'C' : 'X'));
    if (type === 'OIT') this.#events.starts.push(row(id, Math.round(100 * text(stop, 'LATITUDE'))));
  }

  state() {
    const [trips, stops, orders] = [this.#trips, this.#stops, this.#orders].map((map) => [...map.values()].flat());
    const lists = Object.entries({ trips, stops, orders, ...this.#events });
    return Object.fromEntries(lists.map(([name, list]) => [name, list.toSorted()]));
  }
}
