import React from "react";

export default class Counter extends React.Component {
  state = { count: this.props.start || 0 };
  add = () => this.setState({ count: this.state.count + 1 });

  render() {
    return (
      <form className={this.state.count > 1 ? "counter many" : "counter"}>
        <output>{this.state.count}</output>
        <button type="button" onKeyDown={(event) => event.which === 38 && this.add()}>
          More
        </button>
      </form>
    );
  }
}
